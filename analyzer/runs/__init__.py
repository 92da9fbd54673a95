"""Recorded runs: transcript readers, audit, repair and postmortems."""
