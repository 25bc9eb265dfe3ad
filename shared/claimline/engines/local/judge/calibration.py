def is_sure(reading, features):
    return min(features["passage"], features["receipt"]) > 2.2
