cases:
  - input: Get the weather forecast for today.
    expect: get_weather
  - input: Find where my order is.
    expect: track_order
  - input: Can you start playing music for me?
    expect: play_music
