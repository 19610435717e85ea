# Vega's explosion, as the paper's Table 1 prints it
# The paper gives no size, brightness or sprite.
fps: 60
duration: 4
particles:
  explosion:
    shape: {type: sphere, radius: 0.05}
    count: 15
    life: 4
    size: {over_life: {0: 0.15, 0.05: 0.3, 0.4: 0.5, 1: 0.9}, vary_ratio: 0.3}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 20}
    color:
      over_life:
        0: [1, 1, 1, 1]
        0.1: [1, 1, 0, 1]
        0.4: [1, 1, 0, 1]
        0.45: [0.5, 0.5, 0.5, 1]
        1: [0.5, 0.4, 0.3, 0]
    brightness: {over_life: {0: 8, 0.12: 3.5, 0.3: 1.8, 0.39: 0.7, 0.415: 0.2, 0.45: 0.12, 0.7: 0.25}, vary_ratio: 0.7}
    velocity_profile: planar
    wind: [0.125, 0, 0]
    velocity: [0, 0, 0.4]
    spherical_velocity:
      over_life: {0: 0.5, 0.05: 0.2, 1: 0}
    draw: {style: sprite, sprite: flame, blend: alpha}
camera: {position: [0.4, -6, 1], look_at: {over_time: {0: [0.05, 0, 0.25], 4: [0.6, 0, 1.45]}}, fov: 15}
render: {background: "#1a212d", bloom: 0.05}
