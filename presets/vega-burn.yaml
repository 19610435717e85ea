# Vega's burn, as the paper's Table 1 prints it
# The paper gives no size, brightness or sprite, and prints the gravity as -0.5 while its text has it point up.
fps: 60
duration: 2
particles:
  burn:
    shape: {type: point}
    steady: 100
    life: 0.5
    size: {over_life: {0: 0.05, 0.4: 0.1, 1: 0.11}}
    angle: {mean: 0, vary: 180}
    color:
      over_life: {0: [1, 1, 1, 1], 0.5: [1, 1, 0, 1], 1: [1, 0, 0, 0]}
    velocity_profile: planar
    gravity: [0, 0, 0.5]
    wind: [0.1, 0, 0]
    random_velocity: 0.25
    spin: {mean: 0, vary: 90}
    brightness: {over_life: {0: 0.2, 0.4: 0.45, 1: 0.8}}
    draw: {style: sprite, sprite: flame, blend: add}
