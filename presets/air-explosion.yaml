# A shell that bursts in the air: flash, fireball, burning fragments and smoke
duration: 2.5
fire:
  voxel_size: 0.08
  velocity_voxel_scale: 4
  floor: false
  bounds: {min: [-9, -9, -8], max: [9, 9, 14]}
  sources:
    shell: {shape: {type: sphere, radius: 0.3}, fuel: {petrol: 0.5, heptane: 0.5}, mass: 4, start: 0, stop: 0}
particles:
  flash:
    count: 1
    life: 0.13
    size: 9
    color: {over_life: {0: "#ffe0b0", 1: "#ff802000"}}
    brightness: {over_life: {0: 20, 0.5: 5, 1: 0}}
    draw: {blend: add}
  fragments:
    count: 22
    life: {mean: 1.7, vary: 0.8}
    speed: {mean: 32, vary: 14}
    spread: 180
    gravity: [0, 0, -9.81]
    drag: 1.7
    size: {over_life: {0: 0.2, 1: 0.06}}
    color: {over_life: {0: "#ffd080", 1: "#ff4000"}}
    brightness: 4
    draw: {style: streak, taper: 1}
  trails:
    parent: {system: fragments, at: trail}
    rate: {over_life: {0: 300, 0.4: 110, 1: 50}}
    life: {mean: 1.6, vary: 0.6}
    inherit: 0.04
    speed: 1.3
    spread: 180
    drag: 3
    gravity: [0, 0, 1]
    forces: [{type: random, strength: 3, size: 3}]
    size: {over_life: {0: 0.25, 0.2: 0.7, 1: 1.4}, vary_ratio: 0.4}
    angle: {mean: 0, vary: 180}
    color: {over_life: {0: [0.08, 0.07, 0.06, 0.5], 0.3: [0.16, 0.155, 0.15, 0.14], 1: [0.25, 0.25, 0.25, 0]}}
    draw: {sprite: puff, lit: true}
  sparks:
    count: 300
    life: {mean: 0.8, vary: 0.7}
    speed: {mean: 32, vary: 28}
    spread: 180
    gravity: [0, 0, -9.81]
    drag: 2.2
    size: {mean: 0.04, vary: 0.03}
    color: {over_life: {0: "#ffd090", 0.4: "#ff8020", 1: "#ff200000"}}
    brightness: {mean: 1.2, vary: 1.1}
    draw: {style: streak, taper: 1}
lights:
  sun: {type: sun, direction: [0.75, 0.3, -0.55], color: [1, 0.9, 0.78], intensity: 2}
camera: {position: [0, -36, -6], look_at: [0, 0, 3], fov: 30}
render: {background: "#2c4468", horizon: "#75808f", ambient: [0.14, 0.19, 0.28], bloom: 0.06, photons: {strength: 1}}
