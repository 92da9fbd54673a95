"""Finds where an Agent Skill goes wrong when nobody is at the keyboard."""
