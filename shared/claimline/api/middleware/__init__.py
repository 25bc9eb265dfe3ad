"""What wraps the routes: limits, a short cache and a watchdog."""
