# A pile of logs that catches from its kindling, blazes and burns out
duration: 10
fire:
  voxel_size: 0.008
  velocity_voxel_scale: 4
  bounds: {min: [-0.5, -0.5, 0], max: [0.5, 0.5, 1.35]}
  fuels:
    wood: {like: wood, pyrolysis: 400} # it catches as soon as a flame has warmed it
  sources:
    kindling: {shape: {type: disc, radius: 0.2}, position: [0.02, -0.05, 0.02], power: {over_time: {0: 10, 1: 25, 3: 25, 6: 0}}}
    # Only the skin of each log burns, so that the film is short.
    wood1: &wood {attach_to: log1, shape: {type: cylinder, radius: 0.045, height: 0.6}, solid_fuel: 0.012}
    wood2: {<<: *wood, attach_to: log2}
    wood3: {<<: *wood, attach_to: log3}
    wood4: {<<: *wood, attach_to: log4}
    wood5: {<<: *wood, attach_to: log5}
  look: {brightness: 56, smoke_color: [0.35, 0.42, 0.5]}
particles:
  embers:
    parent: {fire: flame}
    rate: 60
    life: {mean: 0.7, vary: 0.55}
    inherit: 0.5
    speed: 0.5
    spread: 180
    follow_fire: 4
    forces: [{type: random, strength: 9, size: 0.1}]
    size: {mean: 0.0012, vary: 0.0009}
    color: {over_life: {0: "#ff9030", 1: "#ff300000"}}
    brightness: {mean: 2, vary: 1.7}
    draw: {style: streak, length: 0.008, taper: 1}
solids:
  ground: {shape: {type: plane}, color: [0.065, 0.07, 0.07], mottle: 0.8, mottle_size: 0.035}
  log1: &log
    position: [-0.12, 0.03, 0.045]
    rotation: [0, 90, 78]
    scale: [1, 1, 3]
    shape: {type: cylinder, radius: 0.047, height: 0.2}
    color: [0.09, 0.065, 0.045]
    mottle: 1
    mottle_size: 0.012
  log2: {<<: *log, position: [0.17, 0, 0.045], rotation: [0, 90, 98]}
  log3: {<<: *log, position: [0.02, -0.12, 0.135], rotation: [0, 90, 4]}
  log4: {<<: *log, position: [0.03, 0.1, 0.135], rotation: [0, 90, -9]}
  log5: {<<: *log, position: [-0.04, -0.01, 0.225], rotation: [0, 90, 58]}
lights:
  moon: {type: sun, direction: [0.6, 0.1, -0.6], color: [0.55, 0.7, 1], intensity: 0.1}
camera: {position: [0.4, -1.9, 1.15], look_at: [0, 0, 0.45], fov: 37}
render: {exposure: 1.2, ambient: [0.002, 0.003, 0.005], bloom: 0.06, photons: {strength: 10, count: 50000}}
