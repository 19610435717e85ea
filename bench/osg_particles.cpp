// The work of tests/scenes/fountain.yaml in OpenSceneGraph's osgParticle, with no window and no drawing.
//
//     c++ -O3 -march=native osg_particles.cpp -o osg_particles -losgParticle -losg -lOpenThreads
//     ./osg_particles [ALIVE]        (default 1000000)
//
// Warms up for 3 s, then times 2 s of frames: birth, forces, bounce, motion and death. Prints one line of JSON.
#include <osg/Group>
#include <osg/Version>
#include <osgParticle/AccelOperator>
#include <osgParticle/BounceOperator>
#include <osgParticle/ConstantRateCounter>
#include <osgParticle/DampingOperator>
#include <osgParticle/ModularEmitter>
#include <osgParticle/ModularProgram>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>
#include <vector>

using namespace osgParticle;

constexpr int FPS = 60, WARM_UP_FRAMES = 3 * FPS, TIMED_FRAMES = 2 * FPS;
constexpr float LIFE_S = 2, SPREAD_DEGREES = 30, DRAG_PER_S = 0.1f;

// Uniform over the cap. The stock RadialShooter is uniform in angle, which crowds the axis.
struct CapShooter : Shooter {
    CapShooter() = default;
    CapShooter(const CapShooter &other, const osg::CopyOp &how) : Shooter(other, how)
    {
    }
    META_Object(peers, CapShooter)

        void shoot(Particle *particle) const override
    {
        float up = rangef(std::cos(osg::DegreesToRadians(SPREAD_DEGREES)), 1).get_random();
        float out = std::sqrt(1 - up * up), turn = rangef(0, 2 * osg::PIf).get_random();
        particle->setVelocity(osg::Vec3(out * std::cos(turn), out * std::sin(turn), up) * rangef(4, 6).get_random());
    }
};

static ParticleSystem *make_system()
{
    auto *system = new ParticleSystem;
    Particle &drop = system->getDefaultParticleTemplate();
    drop.setLifeTime(LIFE_S);
    drop.setShape(Particle::POINT);
    drop.setSizeRange(rangef(0.01f, 0.01f));
    drop.setColorRange(rangev4(osg::Vec4(0.01f, 0.02f, 0.04f, 1), osg::Vec4(0.01f, 0.02f, 0.04f, 1)));
    system->setUseShaders(true); // The fastest path: it skips spin and texture animation, which the scene lacks.
    return system;
}

static ModularEmitter *make_emitter(ParticleSystem *system, double rate)
{
    auto *counter = new ConstantRateCounter;
    counter->setNumberOfParticlesPerSecondToCreate(rate);
    auto *placer = new PointPlacer;
    placer->setCenter(0, 0, 1);

    auto *emitter = new ModularEmitter;
    emitter->setParticleSystem(system);
    emitter->setReferenceFrame(ParticleProcessor::ABSOLUTE_RF);
    emitter->setCounter(counter);
    emitter->setPlacer(placer);
    emitter->setShooter(new CapShooter);
    return emitter;
}

static ModularProgram *make_program(ParticleSystem *system)
{
    auto *gravity = new AccelOperator;
    gravity->setAcceleration(osg::Vec3(0, 0, -9.81f));
    auto *drag = new DampingOperator;
    drag->setDamping(1 - DRAG_PER_S); // It scales the velocity by 1 - (1 - damping) dt.
    auto *bounce = new BounceOperator;
    bounce->addPlaneDomain(osg::Plane(0, 0, 1, 0));
    bounce->setResilience(0.5f);
    bounce->setFriction(0.1f);

    auto *program = new ModularProgram;
    program->setParticleSystem(system);
    program->setReferenceFrame(ParticleProcessor::ABSOLUTE_RF);
    program->addOperator(gravity);
    program->addOperator(drag);
    program->addOperator(bounce);
    return program;
}

static double peak_bytes()
{
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * usage.ru_maxrss;
}

int main(int argc, char **argv)
{
    char *end = nullptr;
    long wanted = argc > 1 ? std::strtol(argv[1], &end, 10) : 1000000;
    if (argc > 2 || wanted < 1 || (end && *end)) {
        std::fprintf(stderr, "usage: osg_particles [ALIVE]\n");
        return 2;
    }

    double bytes_before = peak_bytes();
    osg::ref_ptr<ParticleSystem> system = make_system();
    osg::ref_ptr<osg::Group> root = new osg::Group;
    root->addChild(make_emitter(system, wanted / LIFE_S));
    root->addChild(make_program(system));

    // Emitters and programs run only when a cull visitor passes.
    osg::NodeVisitor visitor(osg::NodeVisitor::CULL_VISITOR, osg::NodeVisitor::TRAVERSE_ALL_CHILDREN);
    osg::ref_ptr<osg::FrameStamp> stamp = new osg::FrameStamp;
    visitor.setFrameStamp(stamp);

    std::vector<double> ms;
    for (int frame = 1; frame <= WARM_UP_FRAMES + TIMED_FRAMES; frame++) {
        stamp->setFrameNumber(frame);
        stamp->setSimulationTime(double(frame) / FPS);
        auto start = std::chrono::steady_clock::now();
        root->accept(visitor);
        system->update(1.0 / FPS, visitor);
        if (frame > WARM_UP_FRAMES)
            ms.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(ms.begin(), ms.end());

    // The mean height and the count under the ground show whether two engines did the same work.
    long alive = 0, below_ground = 0;
    double height_sum = 0;
    for (int i = 0; i < system->numParticles(); i++) {
        const Particle *particle = system->getParticle(i);
        if (!particle->isAlive())
            continue;
        alive++;
        below_ground += particle->getPosition().z() < 0;
        height_sum += particle->getPosition().z();
    }

    double per_alive = 1.0 / std::max(alive, 1L);
    std::printf("{\"peer\": \"osgParticle\", \"version\": \"%s\", \"threads\": 1, \"alive\": %ld, "
                "\"ms_per_frame\": %.3f, \"best_ms\": %.3f, \"bytes_per_particle\": %zu, "
                "\"peak_bytes_per_particle\": %.0f, \"mean_height\": %.4f, \"below_ground\": %ld}\n",
                osgGetVersion(), alive, ms[ms.size() / 2], ms[0], sizeof(Particle),
                (peak_bytes() - bytes_before) * per_alive, height_sum * per_alive, below_ground);
}
