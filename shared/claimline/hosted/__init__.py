"""The use cases of the hosted service. Each names the ports it uses; `wiring` gives them."""
