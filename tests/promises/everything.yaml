# Every pass and most of their branches, in a small space.
duration: 0.4
warm_up: 0.1
fire:
  voxel_size: 0.03
  bounds: {min: [-0.7, -0.5, 0], max: [0.8, 0.6, 1.3]}
  substeps: 2
  diffusion: 0.002
  viscosity: 0.002
  wind: [0.5, 0.1, 0]
  fuels:
    wood: {}
    copper: {tint: [0, 1, 0.3], soot: 0}
    oil: {burn_rate: 10}
  sources:
    pool: {shape: {type: polygon, points: [[-0.3, -0.2], [0.3, -0.2], [0, 0.3]]}, fuel: {wood: 0.6, oil: 0.3}}
    jet: {shape: {type: torus, radius: 0.1}, attach_to: paddle, position: [0, 0, 0.2], fuel: {copper: 0.8}, velocity: [0, 9, 4]}
    bark: {shape: &wedge {type: mesh, vertices: [[0, 0, 0], [0.3, 0, 0], [0, 0.3, 0], [0, 0, 0.3]], triangles: [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]}, attach_to: wedge, solid_fuel: 3}
  look: {edge: 0.1, anisotropy: 0.4, smoke_color: [0.5, 0.4, 0.3]}
solids:
  ground: {shape: {type: plane}, mottle: 0.5}
  paddle: {shape: {type: cone, radius: 0.15, height: 0.3}, position: [0, 0, 0.4], rotation: {over_time: {0: [0, 0, 0], 1: [200, 0, 90]}}}
  stone: {shape: {type: sphere, radius: 0.1}, scale: [2, 1, 1], position: [0.3, -0.2, 0.1], mottle: 1}
  wedge: {shape: *wedge, position: [-0.35, -0.2, 0.1], rotation: [10, 20, 30], color: 0.5}
lights:
  sun: {type: sun}
  lamp: {type: point, position: [-0.5, -0.5, 0.6]}
render: {size: [75, 53], bloom: 0.1, haze: 0.05, layers: [emission, smoke, solids, depth, motion], photons: {count: 6000, outward: true}}
