"""The use cases of the hosted service. Each takes a `Hub`, and works on either back end."""
