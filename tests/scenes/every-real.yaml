# Real fuels at two resolutions, with most of their branches. Some of its frames end within a step.
fps: 100
duration: 0.2
warm_up: 0.1
fire:
  voxel_size: 0.03
  velocity_voxel_scale: 2
  bounds: {min: [-0.7, -0.5, 0], max: [0.8, 0.62, 1.3]}
  wind: [0.5, 0.1, 0]
  cooling: 1000
  fuels:
    copper: {like: methanol, tint: [0, 1, 0.3]}
  sources:
    pool: {shape: {type: disc, radius: 0.2}, fuel: {heptane: 0.6, copper: 0.4}, power: 80}
    leak: {shape: {type: sphere, radius: 0.05}, position: [-0.4, 0.2, 0.2], fuel: copper, power: 5, temperature: 300, velocity: [2, 0, 0]}
    tank: {shape: {type: point}, position: [0.4, 0.2, 0.2], fuel: heptane, mass: 0.001, start: 0.1, stop: 0.1}
    bark: {shape: &log {type: sphere, radius: 0.1}, attach_to: log, solid_fuel: 0.1}
solids:
  log: {shape: *log, position: [0.1, -0.1, 0.15]}
particles:
  drops: {position: [-0.3, -0.3, 0.3], rate: 30, life: 0.2, speed: 1, size: 0.04, feeds_fire: {fuel: heptane, mass: 0.00002}}
render: {horizon: 0.1, size: [40, 30], photons: {count: 3000}}
