- id: asymmetry
  name: asymmetry
  description: Finds where a changed Agent Skill would hang, guess or go wrong when run unattended.
  entry: asymmetry check --changed
  language: python
  # One run sees every file, so a skill is checked once.
  require_serial: true
  # A commit that only deletes a skill's script passes no file, and still breaks the skill.
  always_run: true
  # Links to skills are changes too.
  types: []
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
