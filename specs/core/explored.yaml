# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Found by explore
isolation: shared
explore:
  # At its bounds, count_to rightly takes 100 seconds.
  count_to: { delay_ms: { maximum: 1 } }
