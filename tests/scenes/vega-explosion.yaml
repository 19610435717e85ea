# Table 1 of the paper on Vega's effects, right column. The size is ours.
fps: 60
duration: 4
particles:
  explosion:
    shape: {type: sphere, radius: 0.05}
    count: 15
    life: 4
    size: 0.6
    color:
      over_life:
        0: [1, 1, 1, 1]
        0.1: [1, 1, 0, 1]
        0.4: [1, 1, 0, 1]
        0.45: [0.5, 0.5, 0.5, 1]
        1: [0.5, 0.4, 0.3, 0]
    velocity_profile: planar
    wind: [0.125, 0, 0]
    velocity: [0, 0, 0.4]
    spherical_velocity:
      over_life: {0: 0.5, 0.05: 0.2, 1: 0}
    draw: {style: sprite, blend: alpha}
