"""The HTTP API and the browser page, which need the `serve` extra."""
