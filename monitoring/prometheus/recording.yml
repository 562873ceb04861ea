groups:
  - name: puzzlefarm-recording
    rules:
      # The counters come from the bank, so these two cover a recipe's whole life.
      - record: recipe:puzzlefarm_tries:sum
        expr: sum by (game, recipe) (puzzlefarm_tries_total)

      - record: recipe:puzzlefarm_made:sum
        expr: |
          sum by (game, recipe) (puzzlefarm_tries_total{outcome=~"accepted|duplicate|lookalike"})
          or 0 * recipe:puzzlefarm_tries:sum

      - record: recipe:puzzlefarm_yield:lifetime
        expr: recipe:puzzlefarm_made:sum / (recipe:puzzlefarm_tries:sum > 0)

      - record: recipe:puzzlefarm_made:increase30m
        expr: recipe:puzzlefarm_made:sum - recipe:puzzlefarm_made:sum offset 30m

      # What the last half hour's tries would have made at the yield of all the tries before them.
      - record: recipe:puzzlefarm_made:expected30m
        expr: |
          (recipe:puzzlefarm_tries:sum - recipe:puzzlefarm_tries:sum offset 30m)
          * recipe:puzzlefarm_yield:lifetime offset 30m

      # A job may begin and end between two scrapes, so that its counters are never seen at zero, and `rate`
      # and `increase` find no rise. In the next five rules, a series counts in full if it has fewer samples
      # than there were good scrapes in the window, since one of those scrapes then saw a bank without it.
      - record: outcome:puzzlefarm_tries:rate5m
        expr: |
          sum by (game, recipe, outcome) (
            (puzzlefarm_tries_total and count_over_time(puzzlefarm_tries_total[5m])
              < on (job, instance) group_left sum_over_time(up[5m])) / 300
            or rate(puzzlefarm_tries_total[5m])
          )

      - record: recipe:puzzlefarm_cpu_seconds:rate5m
        expr: |
          sum by (game, recipe) (
            (puzzlefarm_cpu_seconds_total and count_over_time(puzzlefarm_cpu_seconds_total[5m])
              < on (job, instance) group_left sum_over_time(up[5m])) / 300
            or rate(puzzlefarm_cpu_seconds_total[5m])
          )

      - record: le:puzzlefarm_range_duration_seconds:rate5m
        expr: |
          sum by (game, le) (
            (puzzlefarm_range_duration_seconds_bucket
              and count_over_time(puzzlefarm_range_duration_seconds_bucket[5m])
              < on (job, instance) group_left sum_over_time(up[5m])) / 300
            or rate(puzzlefarm_range_duration_seconds_bucket[5m])
          )

      - record: result:puzzlefarm_audits:increase1h
        expr: |
          sum by (game, result) (
            (puzzlefarm_audits_total and count_over_time(puzzlefarm_audits_total[1h])
              < on (job, instance) group_left sum_over_time(up[1h]))
            or increase(puzzlefarm_audits_total[1h])
          )

      - record: result:puzzlefarm_reverify_results:increase1d
        expr: |
          sum by (game, result) (
            (puzzlefarm_reverify_results_total and count_over_time(puzzlefarm_reverify_results_total[1d])
              < on (job, instance) group_left sum_over_time(up[1d]))
            or increase(puzzlefarm_reverify_results_total[1d])
          )

      - record: recipe:puzzlefarm_cpu_seconds_per_puzzle:rate5m
        expr: |
          recipe:puzzlefarm_cpu_seconds:rate5m
          / on (game, recipe) (outcome:puzzlefarm_tries:rate5m{outcome="accepted"} > 0)

      - record: recipe:puzzlefarm_active_jobs:sum
        expr: sum by (game, recipe) (puzzlefarm_jobs{state=~"queued|running"})

      # A recipe may have a fault before it is first scraped, and `increase` would miss that. A series
      # counts in full if an earlier scrape worked and lacked it: a new Prometheus thus ignores old faults.
      - record: outcome:puzzlefarm_faults:increase1m
        expr: |
          sum by (game, recipe, outcome) (
            puzzlefarm_tries_total{outcome=~"failed-check|crashed"}
              - last_over_time(puzzlefarm_tries_total{outcome=~"failed-check|crashed"}[1d] offset 1m)
            or
            puzzlefarm_tries_total{outcome=~"failed-check|crashed"}
              and on (job, instance) max_over_time(up[1d] offset 1m) == 1
          )
