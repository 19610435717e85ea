# A thread of smoke from an incense stick, which the room's air curls
duration: 4
warm_up: 3
fire:
  voxel_size: 0.001
  bounds: {min: [-0.1, -0.06, -0.01], max: [0.1, 0.06, 0.23]}
  floor: false
  viscosity: 0.000015
  forces: [{type: random, strength: 0.06, size: 0.06}]
  sources:
    tip: {shape: {type: sphere, radius: 0.0016}, fuel: {}, soot: 60, temperature: 800, noise: 0}
  look: {smoke_color: [0.72, 0.82, 0.98], anisotropy: 0.4}
particles:
  ember: {position: [0.0003, -0.0012, -0.002], count: 1, start: -1, life: 100, speed: 0, size: 0.004, color: "#ff4008", brightness: 4, draw: {blend: add}}
solids:
  stick:
    {shape: {type: cylinder, radius: 0.0011, height: 0.12}, position: [0.0158, 0, -0.061], rotation: [0, -15, 0],
     color: [0.2, 0.1, 0.06], mottle: 0.6, mottle_size: 0.0006}
lights:
  window: {type: sun, direction: [0.7, -0.55, -0.35], intensity: 6}
camera: {position: [0.05, -0.8, 0.12], look_at: [0, 0, 0.09], fov: 18}
render: {background: "#060607", ambient: 0.06, bloom: 0.04}
