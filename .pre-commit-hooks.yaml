- id: wikiprobe-lint
  name: wikiprobe lint
  description: Fail on dead links and other errors in the wiki.
  entry: wikiprobe lint --quiet --vault .
  language: python
  pass_filenames: false # a link dies when another file changes, so the whole vault is read
  always_run: true # also for a commit that only deletes a page
