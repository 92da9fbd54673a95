"""Markdown, prose and code in; typed facts with exact positions out."""
