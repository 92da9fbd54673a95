"""Markdown, prose, shell and Python in; typed facts with exact positions out."""
