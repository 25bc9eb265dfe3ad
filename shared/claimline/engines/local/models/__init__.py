"""The pretrained models: fetching them, converting them to ONNX, and running them."""
