package dev.meshkeep.orchestrator.service;

/**
 * What an instance publishes when it takes the lead.
 *
 * @param instance unique among the instances, and the same after a restart
 * @param lifelineUrl where it takes workers' lifelines, or empty
 * @param lifelineKey what they have to present
 */
public record Identity(String instance, String lifelineUrl, String lifelineKey) {
    public Identity {
        instance = instance.replaceAll("[^A-Za-z0-9._-]", "-");
    }

    @Override
    public String toString() {
        return instance;
    }
}
