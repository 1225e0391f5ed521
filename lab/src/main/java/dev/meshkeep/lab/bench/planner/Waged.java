package dev.meshkeep.lab.bench.planner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.helix.HelixConstants.ChangeType;
import org.apache.helix.HelixRebalanceException;
import org.apache.helix.controller.dataproviders.ResourceControllerDataProvider;
import org.apache.helix.controller.rebalancer.waged.RebalanceAlgorithm;
import org.apache.helix.controller.rebalancer.waged.WagedRebalancer;
import org.apache.helix.controller.rebalancer.waged.constraints.ConstraintBasedAlgorithmFactory;
import org.apache.helix.controller.rebalancer.waged.model.ClusterModel;
import org.apache.helix.controller.rebalancer.waged.model.ClusterModelProvider;
import org.apache.helix.model.BuiltInStateModelDefinitions;
import org.apache.helix.model.ClusterConfig;
import org.apache.helix.model.ClusterConfig.GlobalRebalancePreferenceKey;
import org.apache.helix.model.IdealState;
import org.apache.helix.model.InstanceConfig;
import org.apache.helix.model.LiveInstance;
import org.apache.helix.model.Partition;
import org.apache.helix.model.Resource;
import org.apache.helix.model.ResourceAssignment;
import org.apache.helix.model.ResourceConfig;

/**
 * Apache Helix's weight-aware rebalancer, in the two steps that its controller takes: a new baseline, and then the way there from the
 * present layout. An item is a partition with one replica. Helix has no holds and no neighbours. One of these serves one world.
 */
final class Waged {
    private static final String WORLD = "world";
    private static final String LOAD = "load";
    private static final String STATES = BuiltInStateModelDefinitions.OnlineOffline.name();
    private static final int WHOLE_TICK = 1_000_000;

    private final RebalanceAlgorithm algorithm;
    private Map<String, ResourceAssignment> baseline = Map.of();

    /** @param evenness from 1 to 1000, and the same for the wish for less movement */
    Waged(int evenness, int lessMovement) {
        algorithm = ConstraintBasedAlgorithmFactory.getInstance(Map.of(
                GlobalRebalancePreferenceKey.EVENNESS,
                evenness,
                GlobalRebalancePreferenceKey.LESS_MOVEMENT,
                lessMovement));
    }

    int[] plan(Scene scene, int[] before) {
        Resource world = new Resource(WORLD);
        world.setStateModelDefRef(STATES);
        ResourceAssignment present = new ResourceAssignment(WORLD);
        for (int item = 0; item < scene.items().size(); item++) {
            world.addPartition("i" + item);
            int owner = scene.owner(item, before);
            if (owner != Scene.NOBODY) present.addReplicaMap(new Partition("i" + item), Map.of("w" + owner, "ONLINE"));
        }
        Set<String> workers =
                IntStream.range(0, scene.workers()).mapToObj(w -> "w" + w).collect(Collectors.toSet());
        ResourceControllerDataProvider cluster = cluster(scene, workers);
        Map<String, Resource> resources = Map.of(WORLD, world);
        if (baseline.isEmpty()) baseline = Map.of(WORLD, present);
        baseline = calculate(ClusterModelProvider.generateClusterModelForBaseline(
                cluster, resources, workers, Map.of(ChangeType.RESOURCE_CONFIG, Set.of(WORLD)), baseline));
        ResourceAssignment next =
                Objects.requireNonNull(calculate(ClusterModelProvider.generateClusterModelForPartialRebalance(
                                cluster, resources, workers, baseline, Map.of(WORLD, present)))
                        .get(WORLD));
        int[] layout = before.clone();
        for (int item = 0; item < scene.items().size(); item++) {
            String worker = next.getReplicaMap(new Partition("i" + item))
                    .keySet()
                    .iterator()
                    .next();
            CurveCut.put(scene, item, Integer.parseInt(worker.substring(1)), layout);
        }
        return layout;
    }

    private Map<String, ResourceAssignment> calculate(ClusterModel model) {
        try {
            return algorithm.calculate(model).getOptimalResourceAssignment();
        } catch (HelixRebalanceException e) {
            throw new IllegalStateException("Helix found no layout", e);
        }
    }

    private static ResourceControllerDataProvider cluster(Scene scene, Set<String> workers) {
        ClusterConfig config = new ClusterConfig("mesh");
        config.setInstanceCapacityKeys(List.of(LOAD));
        config.setDefaultInstanceCapacityMap(Map.of(LOAD, WHOLE_TICK));
        IdealState ideal = new IdealState(WORLD);
        ideal.setRebalanceMode(IdealState.RebalanceMode.FULL_AUTO);
        ideal.setRebalancerClassName(WagedRebalancer.class.getName());
        ideal.setStateModelDefRef(STATES);
        ideal.setReplicas("1");
        ideal.setNumPartitions(scene.items().size());
        Map<String, Map<String, Integer>> weights = new HashMap<>();
        weights.put(ResourceConfig.DEFAULT_PARTITION_KEY, Map.of(LOAD, 0));
        for (int item = 0; item < scene.items().size(); item++) {
            ideal.setPreferenceList("i" + item, List.of());
            weights.put("i" + item, Map.of(LOAD, (int) Math.round(scene.load(item) * WHOLE_TICK)));
        }
        ResourceConfig weighted = new ResourceConfig(WORLD);
        try {
            weighted.setPartitionCapacityMap(weights);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ResourceControllerDataProvider cluster = new ResourceControllerDataProvider("mesh");
        cluster.setClusterConfig(config);
        cluster.setStateModelDefMap(
                Map.of(STATES, BuiltInStateModelDefinitions.OnlineOffline.getStateModelDefinition()));
        cluster.setLiveInstances(workers.stream().map(LiveInstance::new).toList());
        // Last, since this works out which of the live ones can be given work.
        cluster.setInstanceConfigMap(workers.stream().collect(Collectors.toMap(id -> id, InstanceConfig::new)));
        cluster.setIdealStates(List.of(ideal));
        cluster.setResourceConfigMap(Map.of(WORLD, weighted));
        return cluster;
    }
}
