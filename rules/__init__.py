"""The text and examples of each rule, and the tables of commands and hosts."""
