# A log fire at night
duration: 3
warm_up: 0.9
fire:
  voxel_size: 0.006
  velocity_voxel_scale: 4
  max_substeps: 2
  bounds: {min: [-0.36, -0.36, 0], max: [0.36, 0.36, 0.9]}
  sources:
    bed: {shape: {type: disc, radius: 0.17}, position: [0, 0, 0.02], fuel: wood, power: 15}
    bark1: &bark
      {attach_to: log1, shape: {type: cylinder, radius: 0.053, height: 0.24}, position: [0, 0, 0.1], fuel: wood, power: 3.5}
    bark2: {<<: *bark, attach_to: log2}
    bark3: {<<: *bark, attach_to: log3}
    bark4: {<<: *bark, attach_to: log4}
  look: {smoke_color: [0.35, 0.42, 0.5]}
particles:
  embers:
    parent: {fire: flame}
    rate: 70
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
  # Stretching a short cylinder stretches its mottling into the grain of bark.
  log1: &log
    {position: [-0.15, -0.08, 0.1], rotation: [0, 72, 25], scale: [1, 1, 3],
     shape: {type: cylinder, radius: 0.047, height: 0.16}, color: [0.018, 0.016, 0.015], mottle: 1, mottle_size: 0.012}
  log2: {<<: *log, position: [0.14, -0.1, 0.13], rotation: [0, 64, 140]}
  log3: {<<: *log, position: [0.15, 0.11, 0.11], rotation: [0, 70, 215]}
  log4: {<<: *log, position: [-0.15, 0.13, 0.13], rotation: [0, 64, 335]}
  stone1: &stone
    {position: [0.45, -0.02, 0.02], rotation: [-3, 0, -13], scale: [0.8, 1.1, 0.8],
     shape: {type: sphere, radius: 0.08}, color: [0.16, 0.18, 0.19], mottle: 0.8, mottle_size: 0.035}
  stone2: {<<: *stone, position: [0.44, 0.21, 0.02], rotation: [-14, -8, 39], scale: [1.0, 1.2, 0.7]}
  stone3: {<<: *stone, position: [0.28, 0.36, 0.02], rotation: [14, -15, 48], scale: [1.0, 1.2, 0.7]}
  stone4: {<<: *stone, position: [0.05, 0.48, 0.02], rotation: [12, 12, 87], scale: [0.8, 1.3, 0.8]}
  stone5: {<<: *stone, position: [-0.16, 0.43, 0.02], rotation: [0, -7, 95], scale: [1.1, 1.4, 0.9]}
  stone6: {<<: *stone, position: [-0.35, 0.28, 0.02], rotation: [-6, 3, 140], scale: [1.1, 1.3, 0.7]}
  stone7: {<<: *stone, position: [-0.46, 0.11, 0.02], rotation: [-10, -8, 165], scale: [0.9, 1.4, 0.6]}
  stone8: {<<: *stone, position: [-0.48, -0.11, 0.02], rotation: [1, 2, 203], scale: [1.0, 1.2, 0.8]}
  stone9: {<<: *stone, position: [-0.38, -0.30, 0.02], rotation: [5, 5, 226], scale: [0.9, 1.2, 0.8]}
  stone10: {<<: *stone, position: [-0.18, -0.44, 0.02], rotation: [13, -5, 233], scale: [1.1, 1.4, 0.7]}
  stone11: {<<: *stone, position: [0.06, -0.48, 0.02], rotation: [-12, -5, 268], scale: [0.9, 1.1, 0.7]}
  stone12: {<<: *stone, position: [0.25, -0.42, 0.02], rotation: [-6, 8, 301], scale: [0.8, 1.2, 0.9]}
  stone13: {<<: *stone, position: [0.42, -0.20, 0.02], rotation: [15, 12, 353], scale: [1.0, 1.1, 0.8]}
lights:
  moon: {type: sun, direction: [0.6, -0.3, -0.6], color: [0.55, 0.7, 1], intensity: 0.03}
camera: {position: [0.45, -1.9, 0.95], look_at: [0, 0, 0.3], fov: 29}
render: {ambient: [0.001, 0.0015, 0.0025], bloom: 0.06, shimmer: 3, photons: {strength: 12, count: 50000}}
