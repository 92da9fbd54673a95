"""What a run takes, needs, leaves behind and returns, for a person and for an agent."""
