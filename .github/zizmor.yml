rules:
  # These run the action from the checkout, as `./`, because actionlint rejects the newer `$/` form.
  self-repository:
    ignore: [pitfall-bot.yml, pitfall-cache.yml, pitfall-check.yml, pitfall-pages.yml, pitfall-reproduce.yml, pitfall-review.yml]
