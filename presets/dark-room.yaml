# A brazier, the only light in a hazy hall of pillars
duration: 3
warm_up: 1.5
fire:
  voxel_size: 0.009
  bounds: {min: [-0.9, -0.9, 0.5], max: [0.9, 0.9, 2.5]}
  velocity_voxel_scale: 4
  sources:
    coals: {shape: {type: disc, radius: 0.27}, position: [0, 0, 0.67], fuel: {wood: 0.3, propane: 0.7}, power: 80}
solids:
  floor: {shape: {type: plane}, color: [0.22, 0.25, 0.27], mottle: 0.35, mottle_size: 0.12}
  ceiling: &wall {shape: {type: plane}, position: [0, 0, 3.2], rotation: [180, 0, 0], color: [0.3, 0.36, 0.4], mottle: 0.3, mottle_size: 0.2}
  back: {<<: *wall, position: [0, 2.6, 0], rotation: [90, 0, 0]}
  left: {<<: *wall, position: [-3, 0, 0], rotation: [0, 90, 0]}
  right: {<<: *wall, position: [3, 0, 0], rotation: [0, -90, 0]}
  bowl: {embers: 0, shape: {type: cone, radius: 0.34, height: 0.22}, position: [0, 0, 0.53], rotation: [180, 0, 0], color: 0.02}
  rim: {embers: 0, shape: {type: torus, radius: 0.34, thickness: 0.035}, position: [0, 0, 0.645], color: 0.03}
  foot: {shape: {type: cone, radius: 0.17, height: 0.65}, position: [0, 0, 0.3], color: 0.1}
  pillar1: &pillar
    {position: [-1.4, 1.2, 1.6], shape: {type: cylinder, radius: 0.16, height: 3.3}, color: [0.3, 0.36, 0.42], mottle: 0.3, mottle_size: 0.015}
  pillar2: {<<: *pillar, position: [1.4, 1.2, 1.6]}
  pillar3: {<<: *pillar, position: [-1.4, -0.9, 1.6]}
  pillar4: {<<: *pillar, position: [1.4, -0.9, 1.6]}
  crate: {shape: {type: box, size: 0.5}, position: [-0.75, 1.5, 0.25], rotation: [0, 0, 20], color: [0.15, 0.13, 0.1], mottle: 0.5, mottle_size: 0.02}
lights: {}
camera: {position: [0.7, -3.4, 1.3], look_at: [0, 0, 1.05], fov: 36}
render: {ambient: 0, haze: 0.015, bloom: 0.06, photons: {strength: 7, count: 60000}}
