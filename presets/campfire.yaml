# A log fire at night
duration: 3
warm_up: 0.9
fire:
  voxel_size: 0.006
  velocity_voxel_scale: 4
  max_substeps: 2
  bounds: {min: [-0.36, -0.36, 0], max: [0.36, 0.36, 0.9]}
  sources:
    bed: {shape: {type: disc, radius: 0.17}, position: [0, 0, 0.025], fuel: wood, power: 13}
    bark1: &bark
      {attach_to: log1, shape: {type: cylinder, radius: 0.06, height: 0.17}, position: [0, 0, 0.125], fuel: wood, power: 4}
    bark2: {<<: *bark, attach_to: log2}
    bark3: {<<: *bark, attach_to: log3}
    bark4: {<<: *bark, attach_to: log4}
  look: {brightness: 78, smoke_color: [0.35, 0.42, 0.5]}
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
  coal1: &coal
    {position: [0.02, -0.11, 0], scale: [1.3, 1, 0.7], shape: {type: sphere, radius: 0.045}, color: 0.02, mottle: 1, mottle_size: 0.02}
  coal2: {<<: *coal, position: [0.11, -0.05, 0], rotation: [10, 0, 70]}
  coal3: {<<: *coal, position: [-0.08, -0.09, 0], rotation: [0, 20, 130], scale: 0.8}
  coal4: {<<: *coal, position: [0, -0.01, 0], rotation: [0, -10, 200], scale: [1.6, 1.2, 0.8]}
  coal5: {<<: *coal, position: [0.1, -0.15, 0], rotation: [20, 0, 250], scale: 0.5}
  coal6: {<<: *coal, position: [-0.04, -0.18, 0], rotation: [0, 0, 310], scale: 0.45}
  # Stretching a short cylinder stretches its mottling into the grain of bark.
  log1: &log
    {position: [-0.15, -0.08, 0.1], rotation: [0, 72, 25], scale: [1, 1, 3],
     shape: {type: cylinder, radius: 0.047, height: 0.16}, color: [0.018, 0.016, 0.015], mottle: 1, mottle_size: 0.012}
  log2: {<<: *log, position: [0.14, -0.1, 0.13], rotation: [0, 64, 140]}
  log3: {<<: *log, position: [0.15, 0.11, 0.11], rotation: [0, 70, 215]}
  log4: {<<: *log, position: [-0.15, 0.13, 0.13], rotation: [0, 64, 335]}
  stone1: &stone
    {position: [0.42, 0.09, 0.01], rotation: [3, 5, -4], scale: [0.8, 1.0, 0.6],
     shape: {type: sphere, radius: 0.082}, color: [0.15, 0.16, 0.17], mottle: 0.8, mottle_size: 0.012}
  stone2: {<<: *stone, position: [0.33, 0.29, 0.01], rotation: [-19, -11, 48], scale: [1.0, 1.2, 0.7]}
  stone3: {<<: *stone, position: [0.16, 0.40, 0.01], rotation: [-9, -24, 84], scale: [1.1, 0.9, 0.9]}
  stone4: {<<: *stone, position: [-0.02, 0.44, 0.01], rotation: [18, 21, 90], scale: [0.8, 0.9, 0.8]}
  stone5: {<<: *stone, position: [-0.24, 0.38, 0.01], rotation: [-11, -10, 126], scale: [0.9, 1.2, 1.0]}
  stone6: {<<: *stone, position: [-0.43, 0.20, 0.01], rotation: [-3, -25, 148], scale: [1.0, 1.3, 1.0]}
  stone7: {<<: *stone, position: [-0.44, -0.09, 0.01], rotation: [4, 2, 204], scale: [0.9, 1.4, 0.8]}
  stone8: {<<: *stone, position: [-0.32, -0.29, 0.01], rotation: [-20, -20, 198], scale: [0.9, 1.0, 1.0]}
  stone9: {<<: *stone, position: [-0.16, -0.43, 0.01], rotation: [22, -4, 233], scale: [1.1, 1.1, 0.7]}
  stone10: {<<: *stone, position: [0.07, -0.43, 0.01], rotation: [18, 3, 271], scale: [0.8, 1.1, 0.8]}
  stone11: {<<: *stone, position: [0.29, -0.36, 0.01], rotation: [-10, -5, 289], scale: [1.1, 1.2, 0.9]}
  stone12: {<<: *stone, position: [0.42, -0.17, 0.01], rotation: [-7, -18, 333], scale: [1.1, 1.0, 0.7]}
lights:
  moon: {type: sun, direction: [0.6, -0.3, -0.6], color: [0.55, 0.7, 1], intensity: 0.07}
camera: {position: [0.42, -1.8, 0.8], look_at: [0, 0, 0.32], fov: 30}
render: {fog: 0.12, ambient: [0.001, 0.0015, 0.0025], bloom: 0.06, shimmer: 3, photons: {strength: 11, count: 50000}}
