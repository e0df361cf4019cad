"""An explorer on a web page with no Python, where it plays frames that were recorded for it."""
