"""A strict Firestore on loopback, for Google's real client.

It follows Firestore's documentation and has not been compared with the service. What the
product does not use (masks, transforms, listeners, subcollections) is refused, not guessed at.
"""
