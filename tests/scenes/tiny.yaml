# As many passes as can be had from a few tiles and pixels, for a simulator that runs one instruction at a time.
duration: 0.09
fire:
  voxel_size: 0.05
  bounds: {min: [0, 0, 0], max: [0.7, 0.35, 0.35]}
  substeps: 1
  margin: 2
  diffusion: 0.002
  pressure_tolerance: 0.05
  sources:
    pool: {shape: {type: disc, radius: 0.08}, position: [0.15, 0.15, 0.05], soot: 1}
    log: {shape: {type: box, size: 0.06}, position: [0.15, 0.15, 0.12], solid_fuel: 2}
particles:
  shells:
    position: [0.45, 0.15, 0.1]
    count: 3
    life: 0.06
    speed: 2
    spread: 180
    bounce: {restitution: 0.5}
    feeds_fire: {soot: 1, heat: 900}
  stars: {parent: {system: shells}, count: 3, speed: 1, spread: 180, size: 0.05, draw: {style: ribbon, glow: 1}}
  embers: {parent: {fire: soot}, rate: 100, follow_fire: 5, draw: {style: streak}}
  mist: {position: [0.3, 0.1, 0.2], steady: 4, life: 0.03, size: 0.1, draw: {style: sphere, lit: true, shadows: true}}
solids:
  ground: {shape: {type: plane}}
  cup: {shape: {type: mesh, vertices: [[0, 0, 0], [0.5, 0, 0], [0, 0.5, 0], [0, 0, 0.5]], triangles: [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]}, position: [0.4, 0, 0]}
lights:
  sun: {type: sun}
camera: {position: [0.3, -1, 0.4], look_at: [0.3, 0, 0.15]}
render: {size: [10, 7], quality: 0.25, bloom: 0.1, layers: [motion], photons: {count: 150, bounces: 1}}
