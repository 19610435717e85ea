# Vega's explosion, as the paper's Table 1 prints it
# The paper gives no size, brightness or sprite.
fps: 60
duration: 4
particles:
  explosion:
    shape: {type: sphere, radius: 0.05}
    count: 15
    life: 4
    size: {over_life: {0: 0.35, 0.1: 0.6, 1: 1}}
    spin: {mean: 0, vary: 20}
    color:
      over_life:
        0: [1, 1, 1, 1]
        0.1: [1, 1, 0, 1]
        0.4: [1, 1, 0, 1]
        0.45: [0.5, 0.5, 0.5, 1]
        1: [0.5, 0.4, 0.3, 0]
    brightness: {over_life: {0.4: 3, 0.45: 1}}
    velocity_profile: planar
    wind: [0.125, 0, 0]
    velocity: [0, 0, 0.4]
    spherical_velocity:
      over_life: {0: 0.5, 0.05: 0.2, 1: 0}
    draw: {style: sprite, sprite: puff, blend: alpha}
