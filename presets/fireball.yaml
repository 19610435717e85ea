# A petrol explosion that rolls up into black smoke
duration: 2.5
fire:
  voxel_size: 0.07
  velocity_voxel_scale: 4
  bounds: {min: [-8, -8, 0], max: [8, 8, 18]}
  look: {smoke_color: 0.2}
  sources:
    tank: {shape: {type: sphere, radius: 0.4}, position: [0, 0, 0.5], fuel: {petrol: 0.5, heptane: 0.5}, mass: 4, start: 0, stop: 0}
    spill: {shape: {type: disc, radius: 1.5}, fuel: petrol, start: 0.2}
particles:
  flash:
    position: [0, 0, 1]
    count: 1
    life: 0.13
    size: 7
    color: {over_life: {0: "#ffe0b0", 1: "#ff802000"}}
    brightness: {over_life: {0: 8, 0.5: 1.5, 1: 0}}
    draw: {blend: add}
  sparks:
    position: [0, 0, 0.5]
    count: 250
    life: {mean: 0.8, vary: 0.7}
    speed: {mean: 32, vary: 28}
    spread: 85
    gravity: [0, 0, -9.81]
    drag: 2.2
    size: {mean: 0.025, vary: 0.02}
    color: {over_life: {0: "#ffd090", 0.4: "#ff8020", 1: "#ff200000"}}
    brightness: {mean: 1, vary: 0.9}
    draw: {style: streak, taper: 1}
  dust:
    shape: {type: ring, radius: 0.8, thickness: 0.3}
    position: [0, 0, 0.25]
    count: 260
    life: {mean: 3, vary: 0.8}
    spherical_velocity: {over_life: {0: 24, 0.05: 9, 0.2: 2, 1: 0.4}, vary_ratio: 0.6}
    velocity: {mean: [0, 0, 0.2], vary: [0, 0, 0.2]}
    size: {over_life: {0: 0.4, 0.1: 1.1, 1: 2.4}, vary_ratio: 0.7}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 30}
    color: {over_life: {0: [0.3, 0.24, 0.17, 0.4], 0.2: [0.26, 0.21, 0.15, 0.14], 1: [0.3, 0.25, 0.2, 0]}}
    draw: {sprite: puff, lit: true, shadows: true}
solids:
  ground: {shape: {type: plane}, color: [0.13, 0.115, 0.095], mottle: 0.5, mottle_size: 0.4}
lights:
  sun: {type: sun, direction: [0.8, 0.2, -0.4], color: [1, 0.88, 0.75], intensity: 1.3}
camera: {position: [9, -31, 1.8], look_at: [0, 0, 7.3], fov: 31}
render: {fog: 0.004, background: "#1f2b42", horizon: "#6a5f5c", ambient: [0.025, 0.033, 0.05], bloom: 0.04, photons: {strength: 14, count: 2600000}}
