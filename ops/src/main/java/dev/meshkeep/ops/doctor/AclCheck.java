package dev.meshkeep.ops.doctor;

import dev.meshkeep.schemas.kafka.KafkaFutures;
import dev.meshkeep.server.acl.Acl;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.resource.PatternType;

/** Finds out which ACLs this client lacks by asking about the resources, since it may not list ACLs. */
final class AclCheck {
    private AclCheck() {}

    static List<Acl> lacking(Admin admin, List<Acl> needed) {
        return needed.stream().filter(acl -> !isGranted(admin, acl)).toList();
    }

    private static boolean isGranted(Admin admin, Acl acl) {
        List<String> name = List.of(acl.pattern() == PatternType.PREFIXED ? acl.name() + "doctor" : acl.name());
        try {
            switch (acl.resource()) {
                case TOPIC -> {
                    var options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
                    Set<AclOperation> allowed = KafkaFutures.await(
                                    admin.describeTopics(name, options).allTopicNames())
                            .values()
                            .iterator()
                            .next()
                            .authorizedOperations();
                    return allowed == null || allowed.containsAll(acl.operations());
                }
                case GROUP ->
                    KafkaFutures.await(
                            admin.listConsumerGroupOffsets(name.get(0)).all());
                default -> KafkaFutures.await(admin.describeTransactions(name).all());
            }
            return true;
        } catch (UnknownTopicOrPartitionException
                | GroupIdNotFoundException
                | TransactionalIdNotFoundException absent) {
            // Only those who may describe a resource are told that it does not exist.
            return true;
        } catch (UnsupportedVersionException cannotAsk) {
            return true;
        } catch (AuthorizationException denied) {
            return false;
        }
    }
}
