"""Report templates, styles and published JSON Schemas."""
