# A cumulus that billows and shades itself
duration: 4
warm_up: 40
time_scale: 2
particles:
  # Unseen thermals climb from the base, and each leaves a tower of puffs.
  thermals:
    shape: {type: disc, radius: 520}
    scale: [1, 0.5, 1]
    rate: 2.4
    life: {mean: 24, vary: 8}
    speed: {mean: 24, vary: 9}
    velocity_profile: gaussian
    spread: 18
    drag: 0.02
    size: 0
  billows:
    parent: {system: thermals, at: trail}
    shape: {type: sphere, radius: 62}
    from: surface
    rate: 7
    life: {mean: 16, vary: 4}
    inherit: 0.5
    speed: {mean: 2.5, vary: 2}
    direction: outward
    drag: 0.08
    size: {over_life: {0: 60, 0.4: 95, 1: 110}, vary_ratio: 0.6}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 2}
    color: {over_life: {0: [0.95, 0.95, 0.95, 0], 0.2: [0.95, 0.95, 0.95, 0.6], 0.6: [0.95, 0.95, 0.95, 0.5], 1: [0.95, 0.95, 0.95, 0]}}
    draw: {sprite: puff, lit: true, shadows: true}
lights:
  sun: {type: sun, direction: [0.75, 0.3, -0.58], color: [1, 0.94, 0.84], intensity: 12}
camera: {position: [0, -2200, -250], look_at: [0, 0, 230], fov: 22}
render: {background: "#3a72bc", horizon: "#9dbbdc", ambient: [0.4, 0.54, 0.8]}
