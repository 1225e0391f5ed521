package dev.meshkeep.worker;

/** The creates and deletes of one {@linkplain Worker#together atomic save}. Valid only while its mutation runs. */
public interface Together {
    <T> T spawn(EntityType<T> type, T entity, Place place);

    void destroy(Object entity);
}
