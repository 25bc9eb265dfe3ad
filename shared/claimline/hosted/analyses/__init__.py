"""An analysis as queued tasks, from its order to its end."""
