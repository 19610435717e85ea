# A puff of soot in air where nothing happens until a test turns it on.
fps: 25
duration: 0.04
fire:
  combustion: paper
  voxel_size: 0.025
  floor: false
  cutoff: 0.00001
  cooling: 0
  dissipation: 0
  soot_decay: 0
  buoyancy: 0
  vorticity: 0
  turbulence: 0
  expansion: 0
  sources:
    puff: {shape: {type: sphere, radius: 0.2}, fuel: {}, soot: 1, temperature: 0, noise: 0, stop: 0}
  look: {brightness: 20, gas_glow: 0, smoke_density: 5, smoke_color: 0}
lights: {}
camera: {position: [0, -3, 0], look_at: [0, 0, 0], height: 1.3}
render: {size: [65, 65], background: transparent, ambient: 0, tone: none}
export: {grids: [soot, gas, temperature, flame, fuel, vel], temperature_unit: 1}
