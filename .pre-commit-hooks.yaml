- id: wikiprobe-lint
  name: wikiprobe lint
  description: Fail on dead links and other errors in the wiki.
  entry: wikiprobe lint --quiet --vault .
  language: python
  pass_filenames: false # a link dies when another file changes, so the whole vault is read
  always_run: true # also for a commit that only deletes a page
- id: wikiprobe-damage
  name: wikiprobe damage
  description: Fail on those errors, and on pages that are cut off, repeated or otherwise damaged.
  entry: wikiprobe lint --quiet --vault . --require damaged_pages==0
  language: python
  pass_filenames: false
  always_run: true
