"""What every adapter needs of the machine: files, certificates and model downloads."""
