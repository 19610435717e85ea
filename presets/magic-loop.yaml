# A ring of coloured flame that turns without end
duration: 2
loop: true
fire:
  voxel_size: 0.01
  velocity_voxel_scale: 2
  floor: false
  bounds: {min: [-0.9, -0.35, 0.1], max: [0.9, 0.35, 2]}
  buoyancy: 0.12
  turbulence: 11
  turbulence_size: 0.07
  sources:
    ring:
      shape: {type: curve, closed: true, points: &ring [[0.5, 0, 0], [0.35, 0, 0.35], [0, 0, 0.5], [-0.35, 0, 0.35],
        [-0.5, 0, 0], [-0.35, 0, -0.35], [0, 0, -0.5], [0.35, 0, -0.35]]}
      position: [0, 0, 1]
      fuel: propane
      power: 130
      noise: 0.5
      noise_size: 0.15
  forces:
    - &swirl {type: curve, closed: true, points: *ring, position: [0, 0, 1], speed: 1.6, radius: 0.16, suction: 2, orbit: 6, coupling: 6}
  masks:
    dissipation: {shape: {type: sphere, radius: 0.62}, position: [0, 0, 1], softness: 0.2, invert: true}
  dissipation: 25
  look:
    brightness: 8
    colors: {ramp: {800: "#1030ff", 1350: "#b010ff", 1800: "#30e0ff"}}
particles:
  motes:
    shape: {type: curve, closed: true, points: *ring, thickness: 0.1}
    position: [0, 0, 1]
    rate: 1600
    life: {mean: 0.9, vary: 0.5}
    follow_fire: 3
    forces: [{type: random, strength: 4, size: 0.2}, {<<: *swirl, speed: 2.4, radius: 0.1, coupling: 3}]
    size: {mean: 0.0016, vary: 0.0014}
    color: {over_life: {0: "#80fff000", 0.15: "#80fff0", 0.6: "#c040ff", 1: "#2040ff00"}}
    brightness: {mean: 2, vary: 1.8}
    draw: {style: streak, length: 0.02, taper: 1}
solids:
  ground: {shape: {type: plane}, position: [0, 0, 0.25], color: 0.25, mottle: 0.5, mottle_size: 0.05}
lights: {}
camera: {position: [0.9, -3.4, 1], look_at: [0, 0, 1.03], fov: 30}
render: {fog: 0.15, ambient: 0, bloom: 0.1, photons: {strength: 8}}
