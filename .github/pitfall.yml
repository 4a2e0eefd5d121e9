# Settings for pitfall. The commented values are the defaults.
# A pull request is checked with this file as it stands on the base branch.
version: 1

# rules:                      # off, warning or error; `pitfall explain` lists the rules
#   shell-contested: warning
# takedowns: []               # ids of entries that may be deleted

# links:
#   private_hosts: []         # such as wiki.internal, if every reader can reach it

# stale:
#   days: 180
#   refutations: 2
#   # since: 2026-01-31       # the day that older entries moved in; unset by default

# reproduce:                  # only the default branch's values count
#   timeout_seconds: 30
#   memory_mib: 1024
#   toolchains: []            # such as /opt/node-22, to mount read-only

# intake:
#   routing: error            # or fingerprint, to group reports by their hash alone
#   formats: [breadcrumb, receipt, drift, written]
#   attributions: [external_interface_failure, website_compatibility_failure, repository_failure, unknown]
#   min_confidence: 0.5
#   denied_origins: []        # a domain covers its subdomains
#   origins: []               # empty accepts all
#   max_new_drafts: 20        # in one run
#   max_open_drafts: 50       # for the bot and the endpoint
#   max_drafts_per_sender: 5  # in 24 hours, for those without write access
#   denied_senders: []        # GitHub logins, or names from `pitfall spool show`
#   categories: {}            # host: category

# labels:
#   draft: pitfall-draft
#   unsafe: fix-unsafe
#   twin: pitfall-twin
#   regression: pitfall-regression
#   queue: pitfall-queue
#   stale: pitfall-stale

bot:
  # Who may give a command: anyone, author, triage, write, maintain or admin. Those not listed take write.
  # The author is whoever opened the issue or pull request, or sent the report that a draft was made from.
  commands:
    draft: author
    check: author
    set: author
    add: author
    remove: author
    unset: author
    ready: author
    verify: anyone
    refute: anyone
#   require_unsafe_ack: false
#   merge_method: squash

# github:
#   draft_pull_requests: true
#   write_pause_ms: 1000
#   timeout_seconds: 30
#   max_wait_seconds: 180     # for a rate limit to pass

# serve:
#   max_payload_bytes: 32768
#   reports_per_minute: 20    # for each client
#   events: [task_failed, task_degraded, task_succeeded_with_friction]
