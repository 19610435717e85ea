# Table 1 of the paper on Vega's effects, left column. The size is ours.
fps: 60
duration: 2
particles:
  burn:
    shape: {type: point}
    steady: 100
    life: 0.5
    size: 0.05
    color:
      over_life: {0: [1, 1, 1, 1], 0.5: [1, 1, 0, 1], 1: [1, 0, 0, 0]}
    velocity_profile: planar
    gravity: [0, 0, 0.5]
    wind: [0.1, 0, 0]
    random_velocity: 0.25
    draw: {style: sprite, blend: add}
