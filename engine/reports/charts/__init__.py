"""The report's charts, each as a `Drawing`."""
