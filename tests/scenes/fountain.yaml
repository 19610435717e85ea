# The benchmark particles: a million alive, under gravity and drag, bouncing on the ground.
# bench/osg_particles.cpp does the same work.
fps: 60
duration: 4
particles:
  drops:
    shape: {type: point}
    position: [0, 0, 1]
    rate: 500000
    life: 2
    speed: {mean: 5, vary: 1}
    direction: [0, 0, 1]
    spread: 30
    size: 0.01
    color: [0.01, 0.02, 0.04]
    gravity: [0, 0, -9.81]
    drag: 0.1
    bounce: {restitution: 0.5, friction: 0.1}
    draw: {style: point, blend: add}
solids:
  ground: {shape: {type: plane}, color: [0.2, 0.2, 0.2]}
camera: {position: [0, -10, 2], look_at: [0, 0, 1], fov: 40}
render: {size: [1920, 1080], lighting: none}
