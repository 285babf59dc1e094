- id: wikiprobe-check
  name: wikiprobe check
  description: Fail on what the staged change gets wrong in the wiki.
  entry: wikiprobe check --staged --quiet
  language: python
  pass_filenames: false
  always_run: true
- id: wikiprobe-lint
  name: wikiprobe lint
  description: Fail on dead links and other errors in the wiki as it would be committed.
  entry: wikiprobe lint --staged --quiet
  language: python
  pass_filenames: false # a link dies when another file changes, so the whole vault is read
  always_run: true # also for a commit that only deletes a page
