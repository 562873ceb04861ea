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
        expr: recipe:puzzlefarm_made:sum / recipe:puzzlefarm_tries:sum

      - record: recipe:puzzlefarm_made:increase30m
        expr: recipe:puzzlefarm_made:sum - recipe:puzzlefarm_made:sum offset 30m

      # What the last half hour's tries would have made at the yield of all the tries before them.
      - record: recipe:puzzlefarm_made:expected30m
        expr: |
          (recipe:puzzlefarm_tries:sum - recipe:puzzlefarm_tries:sum offset 30m)
          * recipe:puzzlefarm_yield:lifetime offset 30m

      - record: outcome:puzzlefarm_tries:rate5m
        expr: sum by (game, recipe, outcome) (rate(puzzlefarm_tries_total[5m]))

      - record: recipe:puzzlefarm_cpu_seconds_per_puzzle:rate5m
        expr: |
          sum by (game, recipe) (rate(puzzlefarm_cpu_seconds_total[5m]))
          / on (game, recipe) (outcome:puzzlefarm_tries:rate5m{outcome="accepted"} > 0)

      - record: recipe:puzzlefarm_active_jobs:sum
        expr: sum by (game, recipe) (puzzlefarm_jobs{state=~"queued|running"})

      # An outcome has no series until it first comes, so `increase` would miss the first fault. A series
      # counts in full if an earlier scrape worked and lacked it: old faults are not news to a new Prometheus.
      - record: outcome:puzzlefarm_faults:increase1m
        expr: |
          sum by (game, recipe, outcome) (
            puzzlefarm_tries_total{outcome=~"failed-check|crashed"}
              - last_over_time(puzzlefarm_tries_total{outcome=~"failed-check|crashed"}[1d] offset 1m)
            or
            puzzlefarm_tries_total{outcome=~"failed-check|crashed"}
              and on (job, instance) max_over_time(up[1d] offset 1m) == 1
          )
