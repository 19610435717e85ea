/* A shadow ray to one photon of a cluster would shift with every draw of them. So in the air it goes to their centre,
 * unless a solid lies between the two, as where a flame wraps a log. */
#define WK_ONE_LANE

#include "light/photons/args.h"
#include "light/solids/rays.h"

#define OVERSHOOT 0.2f /* of the cluster's radius; so much past the centre must be clear too */

WK_KERNEL(centre_representatives, wk_cluster_args, args)
{
    EACH_OF_BATCH (index, args->node_count) {
        wk_cluster *cluster = &args->nodes[index];
        const real3 offset = minus3(splat3(cluster->centre), splat3(cluster->representative));
        const ray inward = {splat3(cluster->representative), unit3(offset)};
        const float length = length3(offset) + OVERSHOOT * square_root(cluster->spread);
        if (!cluster->on_solid && nearest_solid(args->world, &inward, length, EVERY_LANE, -1, false).solid < 0) {
            COPY(cluster->representative, cluster->centre, 3);
        }
    }
}
