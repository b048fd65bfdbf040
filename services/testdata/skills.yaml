skills:
  - name: get_weather
    description: Gets today's weather forecast.
  - name: track_order
    description: Finds where the customer's order is.
  - name: play_music
    description: Plays some music.
